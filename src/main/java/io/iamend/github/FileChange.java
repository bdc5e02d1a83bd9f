package io.iamend.github;

import io.iamend.fix.SpecChange;
import io.iamend.fix.SpecEdit;
import io.iamend.fix.SpecEditor;
import io.iamend.fix.SpecFile;
import io.iamend.text.InputException;
import io.iamend.text.Sha256;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The source file as it is at one commit, and as it would be with some changes merged into it. */
record FileChange(Repository.Contents before, SpecFile file, String text, List<SpecEdit> edits) {
  static FileChange at(String commit, Repository repository, List<SpecChange> changes) {
    Repository.Contents before = repository.contentsAt(commit);
    try {
      SpecFile file = SpecFile.decode(before.bytes());
      String text = file.text();
      List<SpecEdit> edits = new ArrayList<>();
      for (SpecChange change : changes) {
        SpecEdit edit = SpecEditor.merge(text, change);
        edits.add(edit);
        text = edit.text();
      }
      return new FileChange(before, file, text, edits);
    } catch (InputException e) {
      throw e.in(repository.describe());
    }
  }

  boolean changesAnything() {
    return !text.equals(file.text());
  }

  byte[] bytes() {
    return file.encode(text);
  }

  /** Identifies a version of the file, so that iamend can later recognise its own. */
  static String hash(byte[] contents) {
    return Sha256.hex(HexFormat.of().formatHex(contents)).substring(0, 16);
  }
}
