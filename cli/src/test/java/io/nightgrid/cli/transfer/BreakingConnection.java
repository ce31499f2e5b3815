package io.nightgrid.cli.transfer;

import io.nightgrid.storage.results.PublishedResults;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Real results behind a connection that goes down for good after so many bytes. */
final class BreakingConnection implements PublishedResults {
  private final PublishedResults results;
  private final int limit;
  private int carried;

  BreakingConnection(PublishedResults results, int limit) {
    this.results = results;
    this.limit = limit;
  }

  int carried() {
    return carried;
  }

  @Override
  public String location() {
    return results.location();
  }

  @Override
  public List<Item> list() throws IOException {
    return results.list();
  }

  @Override
  public InputStream open(Item item, long offset) throws IOException {
    InputStream in = results.open(item, offset);
    return new InputStream() {
      @Override
      public int read() throws IOException {
        if (carried == limit) {
          throw new IOException("The line is down.");
        }
        carried++;
        return in.read();
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
