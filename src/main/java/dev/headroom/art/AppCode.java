package dev.headroom.art;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Tells an app's own classes from those of its libraries and of the platform, so that advice names code that the
 * reader can change.
 *
 * <p>A class is the app's if it is in a package that is stated to be, or under the app's id. Failing that, it is the
 * app's if it is no well-known library's and has the same publisher, such as {@code org.sample}, as the id or as one of
 * the app's screens. Where nothing at all is known, all but the platform and the well-known libraries is the app's.
 *
 * <p>More becomes known about an app with time, and settings change. So make a signature only from what {@link
 * #UNKNOWN} or a bare {@link #ofApp} answers.
 */
public final class AppCode {
    public static final AppCode UNKNOWN = new AppCode(Set.of(), Set.of());

    /** An app's screens, and the other classes that Android creates for it. */
    private static final Pattern COMPONENT =
            Pattern.compile("(?:Activity|Fragment|ViewModel|Service|Application|App|Screen|Dialog|Presenter)\\d{0,2}$");

    /** Libraries have screens too, and many say in their package what they are. */
    private static final Pattern LIBRARY_PACKAGE = Pattern.compile("sdk\\.|\\.(?:lib|library|ads)\\.");

    private static final Pattern PACKAGE = Pattern.compile("[\\p{L}\\w]++(?:\\.[\\p{L}\\w]++)*+");

    private final Set<String> packages;
    private final Set<String> publishers;

    private AppCode(Set<String> packages, Set<String> publishers) {
        this.packages = packages;
        this.publishers = publishers;
    }

    /** An id that is no package's name, such as {@code shop}, says nothing. */
    public static AppCode ofApp(String appId) {
        return appId.contains(".") ? new AppCode(Set.of(appId), Set.of(Libraries.publisher(appId + ".X"))) : UNKNOWN;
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
        return new AppCode(all, publishers);
    }

    /** Learns from the screens and other components among these classes, which the app showed or leaked. */
    public AppCode withScreens(Collection<String> classNames) {
        Set<String> all = new HashSet<>(publishers);
        classNames.stream()
                .map(CodeNames::outerClass)
                .filter(name -> name.contains(".") && COMPONENT.matcher(name).find() && !isForeign(name))
                .filter(name -> !LIBRARY_PACKAGE.matcher(name).find())
                .map(Libraries::publisher)
                .forEach(all::add);
        return new AppCode(packages, all);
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

    /**
     * The last step of a path from a GC root that is a field in the app's source. What an inner class or a lambda
     * captured is none, since no code can clear it. Empty if only libraries and the platform hold the object.
     *
     * @param declaringClass the full name of the class that declares a step's field
     * @param field its name, or {@code [x]} or {@code <Java Local>}
     */
    public <S> Optional<S> referenceToCut(List<S> path, Function<S, String> declaringClass, Function<S, String> field) {
        return path.stream()
                .filter(step -> CodeNames.isDeclaredField(field.apply(step)) && owns(declaringClass.apply(step)))
                .reduce((earlier, later) -> later);
    }

    private static boolean isForeign(String className) {
        return Libraries.comesWithDevice(className)
                || Libraries.isWellKnown(className)
                || CodeNames.isPrimitive(className.replace("[]", ""));
    }
}
