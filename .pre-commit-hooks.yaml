- id: shaderproof-check
  name: shaderproof check
  description: Compare the cases that a commit affects with their goldens, on the CPU
  entry: shaderproof check --backend cpu --changed=HEAD
  language: python
  pass_filenames: false
  always_run: true

- id: shaderproof-compile
  name: shaderproof compile
  description: Compile the shaders in a commit
  entry: shaderproof compile
  language: python
  files: (?i)\.shader$
  require_serial: true
