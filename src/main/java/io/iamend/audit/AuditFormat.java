package io.iamend.audit;

import io.iamend.text.Coded;
import io.iamend.text.Internal;

/** The ways to print an audit. */
@Internal
public enum AuditFormat implements Coded {
  TEXT,
  JSON,
  HTML,
  CSV;

  public String render(Audit audit) {
    return switch (this) {
      case TEXT -> AuditText.write(audit);
      case JSON -> AuditJson.write(audit);
      case HTML -> AuditHtml.write(audit);
      case CSV -> AuditCsv.write(audit);
    };
  }
}
