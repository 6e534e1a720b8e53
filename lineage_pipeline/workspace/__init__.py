"""Running unattended: sweeps, budgets, scopes, retirement and the model fallback."""
