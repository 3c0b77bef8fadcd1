package dev.headroom.art;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells an app's own classes from those of its libraries and of the platform, so that advice names code that the
 * reader can change.
 *
 * <p>A class is the app's if it is in a package that is stated to be, or under the app's id. Failing that, it is the
 * app's if it is no well-known library's and has the same publisher, such as {@code org.sample}, as the id. Where
 * nothing at all is known, all but the platform and the well-known libraries is the app's.
 *
 * <p>Screens tell of further publishers, since an app that was renamed or forked keeps its old packages. But libraries
 * have screens too. So once the id's publisher is seen to have screens, another needs more than that one has, or more
 * than a library is likely to show.
 *
 * <p>More becomes known about an app with time, and settings change. So make a signature only from what {@link
 * #UNKNOWN} or a bare {@link #ofApp} answers.
 */
public final class AppCode {
    public static final AppCode UNKNOWN = new AppCode(Set.of(), null, Set.of());

    /** An app's screens, and the other classes that Android creates for it. */
    private static final Pattern COMPONENT =
            Pattern.compile("(?:Activity|Fragment|ViewModel|Service|Application|App|Screen|Dialog|Presenter)\\d{0,2}$");

    /** Libraries have screens too, and many say in their package what they are. */
    private static final Pattern LIBRARY_PACKAGE = Pattern.compile("sdk\\.|\\.(?:lib|library|ads)\\.");

    private static final Pattern PACKAGE = Pattern.compile("[\\p{L}\\w]++(?:\\.[\\p{L}\\w]++)*+");

    private static final int MOST_SCREENS_OF_A_LIBRARY = 2;

    private final Set<String> packages;
    private final @Nullable String idsPublisher;
    private final Set<String> screens;
    private final Set<String> publishers;

    private AppCode(Set<String> packages, @Nullable String idsPublisher, Set<String> screens) {
        this.packages = packages;
        this.idsPublisher = idsPublisher;
        this.screens = screens;
        Map<String, Long> screensByPublisher = screens.stream().collect(groupingBy(Libraries::publisher, counting()));
        long tooFew = Math.min(screensByPublisher.getOrDefault(idsPublisher, 0L), MOST_SCREENS_OF_A_LIBRARY);
        screensByPublisher.values().removeIf(count -> count <= tooFew);
        publishers = new HashSet<>(screensByPublisher.keySet());
        if (idsPublisher != null) {
            publishers.add(idsPublisher);
        }
    }

    /** An id that is no package's name, such as {@code shop}, says nothing. */
    public static AppCode ofApp(String appId) {
        return appId.contains(".") ? new AppCode(Set.of(appId), Libraries.publisher(appId + ".X"), Set.of()) : UNKNOWN;
    }

    /**
     * Adds packages that are stated to be the app's, with all below them. They overrule every guess.
     *
     * @throws IllegalArgumentException for what is no package's name
     */
    public AppCode withPackages(Collection<String> ownPackages) {
        Set<String> all = new HashSet<>(packages);
        for (String name : ownPackages) {
            // People also write com.example.* and com.example.
            String bare = name.strip().replaceFirst("\\.\\*?$", "");
            if (!PACKAGE.matcher(bare).matches()) {
                throw new IllegalArgumentException(
                        "An own package is named like com.example, and not \"" + name + "\"");
            }
            all.add(bare);
        }
        return new AppCode(all, idsPublisher, screens);
    }

    /** Learns from the screens and other components among these classes, which the app showed or leaked. */
    public AppCode withScreens(Collection<String> classNames) {
        Set<String> all = new HashSet<>(screens);
        classNames.stream()
                .map(CodeNames::outerClass)
                .filter(name -> name.contains(".") && COMPONENT.matcher(name).find() && !isForeign(name))
                .filter(name -> !LIBRARY_PACKAGE.matcher(name).find())
                .forEach(all::add);
        return new AppCode(packages, idsPublisher, all);
    }

    /** An obfuscated class may be anybody's, and counts as the app's so that no library is blamed for it. */
    public boolean owns(String className) {
        if (packages.stream().anyMatch(own -> className.startsWith(own + "."))) {
            return true;
        }
        return !isForeign(className)
                && (publishers.isEmpty()
                        || publishers.contains(Libraries.publisher(className))
                        || CodeNames.looksObfuscated(className));
    }

    private static boolean isForeign(String className) {
        return Libraries.comesWithDevice(className)
                || Libraries.isWellKnown(className)
                || CodeNames.isPrimitive(className.replace("[]", ""));
    }
}
