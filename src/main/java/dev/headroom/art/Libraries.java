package dev.headroom.art;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whose code a class is, as far as its package tells. No stored signature depends on these lists. */
public final class Libraries {
    /** What Android has beyond {@link CodeNames#isPlatform}, and what phone makers add to it. */
    private static final List<String> ON_DEVICE = packages("""
            com.android org.chromium com.samsung.android com.sec.android com.huawei.android huawei.android
            huawei.com.android com.hihonor.android miui com.miui com.oplus com.color com.oppo com.vivo com.lge
            com.motorola com.mediatek com.qualcomm""");

    private static final List<String> FOUNDATIONS = packages(
            "androidx android.support android.arch com.google.android.material kotlin kotlinx dagger io.reactivex rx");

    /**
     * An unlisted library is still told from the app by its publisher. These are listed because they have screens of
     * their own, share a publisher with apps, or are on so many paths that they must be known where the app is not.
     */
    private static final List<String> WELL_KNOWN = packages("""
            org.koin okhttp3 okio retrofit2 io.ktor io.grpc leakcanary curtains coil coil3 com.bumptech.glide
            com.squareup.picasso com.squareup.otto org.greenrobot com.jakewharton butterknife com.airbnb.lottie
            com.airbnb.epoxy com.airbnb.mvrx com.google.android.gms com.google.android.play
            com.google.android.exoplayer2 com.google.android.libraries com.google.android.datatransport com.google.ads
            com.google.maps com.google.mlkit com.google.firebase com.google.common com.google.accompanist
            com.facebook.react com.facebook.ads com.facebook.login com.facebook.internal com.facebook.appevents
            com.facebook.drawee com.facebook.imagepipeline com.facebook.litho com.facebook.flipper com.swmansion
            io.flutter com.unity3d io.realm io.sentry com.bugsnag com.datadog com.appsflyer com.adjust io.branch
            com.onesignal com.braze com.applovin com.ironsource com.mapbox org.maplibre org.osmdroid com.stripe
            com.braintreepayments com.adyen io.intercom zendesk com.journeyapps com.yalantis com.chuckerteam
            com.adobe.mobile com.adobe.marketing""");

    /** Second parts of a package's name that many publishers share, as in {@code io.github} and {@code uk.co}. */
    private static final Set<String> SHARED_DOMAINS =
            Set.of("github", "gitlab", "bitbucket", "codeberg", "sourceforge", "co", "com", "org", "net", "ac", "gov");

    private Libraries() {}

    public static boolean comesWithDevice(String className) {
        return CodeNames.isPlatform(className)
                || packageAmong(ON_DEVICE, className).isPresent();
    }

    public static boolean isWellKnown(String className) {
        return isFoundation(className) || packageAmong(WELL_KNOWN, className).isPresent();
    }

    /** Whether the class is of Jetpack, Material, Kotlin or Rx, which apps and their other libraries are built on. */
    public static boolean isFoundation(String className) {
        return packageAmong(FOUNDATIONS, className).isPresent();
    }

    /** A package that a developer would know the class's library by, such as {@code androidx.fragment}. */
    public static String nameOf(String className) {
        boolean isFamily = className.startsWith("androidx.") || className.startsWith("kotlinx.");
        return packageAmong(WELL_KNOWN, className)
                .or(() -> packageAmong(FOUNDATIONS, className).filter(listed -> !isFamily))
                .orElseGet(() -> firstParts(className, isFamily ? 2 : 3));
    }

    /** {@code org.sample} of {@code org.sample.notes.Editor}, and {@code io.github.ann} of what is below that. */
    static String publisher(String className) {
        String two = firstParts(className, 2);
        return SHARED_DOMAINS.contains(CodeNames.simpleName(two)) ? firstParts(className, 3) : two;
    }

    /** At most so many parts of the class's package. */
    private static String firstParts(String className, int count) {
        String[] parts = className.split("\\.", count + 1);
        return String.join(".", Arrays.copyOf(parts, parts.length - 1));
    }

    private static Optional<String> packageAmong(List<String> packages, String className) {
        return packages.stream()
                .filter(name -> className.startsWith(name) && className.startsWith(".", name.length()))
                .findFirst();
    }

    private static List<String> packages(String names) {
        return Stream.of(names.split("\\s+")).toList();
    }
}
