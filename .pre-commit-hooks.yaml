- id: cfnrisk
  name: cfnrisk
  description: Refuses a commit whose CloudFormation changes would lose data, fail or break something.
  entry: cfnrisk diff
  args: [--git-base, HEAD]
  language: rust
  files: \.(ya?ml|json|template|cfn|toml)$
  pass_filenames: false
