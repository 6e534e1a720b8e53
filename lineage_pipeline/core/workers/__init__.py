"""Runs tasks over bytes, in killable processes or in this one."""
