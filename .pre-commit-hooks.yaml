- id: scenewright-check
  name: scenewright check
  description: Stop a commit that breaks a Unity project's references, scripts or .meta files.
  entry: scenewright check --staged --since HEAD
  language: python
  pass_filenames: false
  # A commit that only deletes a file can break references too.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
