package io.nightgrid.launcher.store;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SharedFolderDownloadTest extends DownloadContract {
  @TempDir Path folder;

  @Override
  protected TestJobFolder jobFolder() {
    return new SharedTestFolder(folder);
  }
}
