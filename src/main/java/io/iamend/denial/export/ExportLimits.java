package io.iamend.denial.export;

/** Far above what AWS writes: CloudTrail's largest record is 1 MB, and about 20 levels deep. */
final class ExportLimits {
  static final int RECORD_MIB = 4;
  static final int RECORD_BYTES = RECORD_MIB << 20;
  static final int NESTING = 200;
  static final int GZIP_LAYERS = 3;
  static final int ARCHIVE_LAYERS = 2;
  static final int YAML_MIB = 16;

  private ExportLimits() {}
}
