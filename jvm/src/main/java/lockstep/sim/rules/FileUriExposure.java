package lockstep.sim.rules;

/** StrictMode's own check, which ActivityThread turns on. */
final class FileUriExposure extends Rule {

  FileUriExposure() {
    super(
        "file-uri-exposure",
        Range.from(24, 24),
        "Handing a file: URI to another app throws FileUriExposedException.",
        "Share a content: URI from a FileProvider, with FLAG_GRANT_READ_URI_PERMISSION.");
  }

  @Override
  void hook() {
    overhear("android.os.StrictMode", "onFileUriExposed", "exposed beyond app");
    answerWhileSuspended("android.os.StrictMode", "onFileUriExposed", null);
  }
}
