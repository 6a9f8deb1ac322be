AllCops:
  TargetRubyVersion: 3.1
  NewCops: disable
  SuggestExtensions: false
  Include: ["benches/**/*.rb"]

Style/StringLiterals:
  EnforcedStyle: double_quotes

# `== 0` is one instruction and `zero?` is a call, which would slow the direct code.
Style/NumericPredicate:
  EnforcedStyle: comparison

# The specs choose the names of classes, methods and fields, and document them.
Naming/MethodName:
  Enabled: false
Lint/StructNewOverride:
  Enabled: false
Style/Documentation:
  Enabled: false

# A driver's loop is timed, so it is not split into calls.
Metrics:
  Enabled: false
