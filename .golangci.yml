version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets:
      - common-false-positives
      - std-error-handling
    rules:
      # avo is written to be dot-imported, so that a generator reads like assembly.
      - path: internal/simd/gen/
        text: dot-imports
formatters:
  enable:
    - gofmt
