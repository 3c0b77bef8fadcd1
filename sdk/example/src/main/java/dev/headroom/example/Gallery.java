package dev.headroom.example;

/** A screen that holds a lot of memory while it is open. */
final class Gallery {
    private static final int THUMBNAIL_BYTES = 16 << 10;

    final byte[][] thumbnails;

    Gallery(long bytes) {
        thumbnails = new byte[(int) (bytes / THUMBNAIL_BYTES)][THUMBNAIL_BYTES];
    }
}
