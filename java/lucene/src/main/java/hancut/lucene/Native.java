package hancut.lucene;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** The Rust library, whose source in {@code rust/java} documents these methods. */
final class Native {
  private static boolean isLoaded;

  private Native() {}

  /** Not a static initializer, whose failure is an {@code Error} that would stop a server. */
  @SuppressWarnings("restricted")
  static synchronized void load() {
    if (isLoaded) {
      return;
    }
    String name = System.mapLibraryName("hancut_java");
    try (InputStream library = Native.class.getResourceAsStream(platform() + "/" + name)) {
      if (library == null) {
        throw new IllegalStateException(
            "hancut has no library for " + platform() + "; run scripts/build-plugins there");
      }
      Path folder = Files.createTempDirectory("hancut");
      Path copy = folder.resolve(name);
      try {
        Files.copy(library, copy, StandardCopyOption.REPLACE_EXISTING);
        System.load(copy.toString());
      } finally {
        Files.deleteIfExists(copy);
        Files.delete(folder);
      }
    } catch (IOException | UnsatisfiedLinkError cause) {
      throw new IllegalStateException(
          "hancut cannot load its library; java.io.tmpdir must be writable and not noexec: "
              + cause.getMessage(),
          cause);
    }
    isLoaded = true;
  }

  /** Spelled as by {@code uname}, which names the folders at build time. */
  private static String platform() {
    String system = System.getProperty("os.name").replace("Mac OS X", "Darwin");
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    return (system + "-" + machine).toLowerCase(Locale.ROOT);
  }

  static native long open(String folder, String[] pairs);

  static native int analyze(
      long address,
      int stream,
      char[] text,
      int length,
      int done,
      boolean isLast,
      int[] result,
      int capacity);

  static native String refresh(long address);

  static native void release(long address);

  static native void free(long address);
}
