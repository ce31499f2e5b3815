package io.nightgrid.cli.transfer;

import io.nightgrid.storage.testing.SharedTestFolder;
import io.nightgrid.storage.testing.TestJobFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SharedFolderDownloadTest extends DownloadContract {
  @TempDir Path folder;

  @Override
  protected TestJobFolder jobFolder() {
    return new SharedTestFolder(folder);
  }
}
