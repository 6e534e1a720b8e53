- id: lineage
  name: lineage
  description: Refuses a commit that breaks a table, a column or a job.
  language: python
  entry: lineage analyze --since=HEAD --no-vendor --views=
  args: [.]
  pass_filenames: false
  always_run: true  # A commit that only deletes files gives a hook no file to run for.
