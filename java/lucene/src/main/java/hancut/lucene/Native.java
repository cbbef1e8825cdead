package hancut.lucene;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Locale;

/** The Rust library, whose source in {@code rust/java} documents these methods. */
final class Native {
  private static boolean isLoaded;

  private Native() {}

  /** Not a static initializer, whose failure is an {@code Error} that would stop a server. */
  static synchronized void load() {
    if (!isLoaded) {
      isLoaded = AccessController.doPrivileged((PrivilegedAction<Boolean>) Native::unpackAndLoad);
    }
  }

  private static boolean unpackAndLoad() {
    String name = System.mapLibraryName("hancut_java");
    try (InputStream library = Native.class.getResourceAsStream(platform() + "/" + name)) {
      if (library == null) {
        throw new IllegalStateException(
            "hancut has no library for " + platform() + "; run scripts/build-plugins there");
      }
      Path folder = Files.createTempDirectory("hancut");
      Path copy = folder.resolve(name);
      try {
        Files.copy(library, copy);
        System.load(copy.toString());
        return true;
      } finally {
        // Windows cannot delete a library that is loaded, and these calls do not insist.
        copy.toFile().delete();
        folder.toFile().delete();
      }
    } catch (IOException | UnsatisfiedLinkError cause) {
      // An Error among the causes would stop a server too.
      throw new IllegalStateException(
          "hancut cannot load its library; java.io.tmpdir must be writable and not noexec: "
              + cause);
    }
  }

  /** The name of the library's folder, such as {@code linux-x86_64}. */
  private static String platform() {
    String system = System.getProperty("os.name").replace("Mac OS X", "Darwin").split(" ")[0];
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    return (system + "-" + machine).toLowerCase(Locale.ROOT);
  }

  static native long open(String folder, String store, String[] pairs);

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
