package hancut.lucene;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps a file for each URL in the node's configuration. Only a sound list replaces that file. */
final class RemoteLists {
  private static final System.Logger LOG = System.getLogger(RemoteLists.class.getName());
  private static final List<String> SETTINGS =
      List.of("user_dict", "stopwords_path", "synonyms_path", "readings_path");

  /** What stands before the name of a remote list in the settings of an index. */
  private static final String PREFIX = "remote:";

  private final Path folder;
  private final ScheduledExecutorService threads;
  private final Map<String, CompletableFuture<Void>> firstAttempts = new HashMap<>();

  RemoteLists(Path folder, Map<String, String> urls, Duration interval) {
    this.folder = folder;
    // One more thread than lists, so that it can end a download that hangs.
    threads = Executors.newScheduledThreadPool(urls.size() + 1, RemoteLists::newThread);
    Map<String, Download> downloads = new HashMap<>();
    urls.forEach(
        (key, url) -> {
          if (!key.matches("(" + String.join("|", SETTINGS) + ")\\.[\\w-]+")) {
            throw new IllegalArgumentException(
                "hancut.remote." + key + ": expected one of " + SETTINGS + ", a dot and a name");
          }
          downloads.put(key, new Download("hancut.remote." + key, url, threads));
          firstAttempts.put(key, new CompletableFuture<>());
        });
    downloads.forEach(
        (key, download) -> {
          PrivilegedAction<Void> poll = () -> poll(key, download);
          threads.scheduleWithFixedDelay(
              () -> AccessController.doPrivileged(poll),
              0,
              interval.toMillis(),
              TimeUnit.MILLISECONDS);
        });
  }

  /** Fails unless each remote list that the settings name has a file. A new node may wait here. */
  void require(Map<String, List<String>> settings) {
    for (String setting : SETTINGS) {
      for (String value : settings.getOrDefault(setting, List.of())) {
        if (value.startsWith(PREFIX)) {
          require(setting + "." + value.substring(PREFIX.length()));
        }
      }
    }
  }

  private void require(String key) {
    if (!firstAttempts.containsKey(key)) {
      throw new IllegalArgumentException("the node's configuration has no hancut.remote." + key);
    }
    if (!Files.exists(folder.resolve(key))) {
      firstAttempts.get(key).join();
    }
    if (!Files.exists(folder.resolve(key))) {
      throw new IllegalArgumentException(
          "hancut.remote." + key + " has never been fetched; the node's log says why");
    }
  }

  void close() {
    threads.shutdownNow();
    firstAttempts.values().forEach(attempt -> attempt.complete(null));
  }

  private Void poll(String key, Download download) {
    try {
      download.ifChanged(list -> keep(key, list));
    } catch (IOException | RuntimeException fault) {
      // A URL can hold a password or a token.
      String cause = fault.toString().replaceAll("(?i)https?:\\S+", "the URL");
      LOG.log(System.Logger.Level.WARNING, "hancut.remote." + key + " is unchanged: " + cause);
    } finally {
      firstAttempts.get(key).complete(null);
    }
    return null;
  }

  private void keep(String key, byte[] list) throws IOException {
    Path file = Files.createDirectories(folder).resolve(key);
    if (Files.exists(file) && Arrays.equals(Files.readAllBytes(file), list)) {
      return;
    }
    Path fetched = folder.resolve(key + ".fetched");
    Files.deleteIfExists(fetched);
    Files.write(fetched, list, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    new Engine(folder, Map.of(key.split("\\.")[0], List.of(key + ".fetched"))).close();
    Files.move(fetched, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(task, "hancut remote lists");
    thread.setDaemon(true);
    return thread;
  }
}
