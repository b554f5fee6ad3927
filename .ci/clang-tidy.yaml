# Left out: advice that suits large programs more than contest ones (parameters of one type,
# int indices, exceptions out of main), Annex K functions that glibc lacks, and reserved names,
# which the fork server and the Visual Studio stand-ins have to use.
Checks: >
  clang-diagnostic-*, clang-analyzer-*, bugprone-*, performance-*, portability-*,
  readability-misleading-indentation, readability-redundant-*, misc-unused-*,
  -bugprone-easily-swappable-parameters, -bugprone-narrowing-conversions,
  -bugprone-implicit-widening-of-multiplication-result, -bugprone-exception-escape,
  -clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling,
  -bugprone-reserved-identifier
WarningsAsErrors: "*"
