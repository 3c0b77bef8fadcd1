package dev.headroom.art;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the names of classes and methods give away, and how to rid them of what compilers number anew each build. */
public final class CodeNames {
    private static final List<String> PLATFORM = List.of(
            "java.",
            "javax.",
            "jdk.",
            "sun.",
            "android.",
            "com.android.internal.",
            "com.android.server.",
            "com.android.okhttp.",
            "com.android.org.",
            "dalvik.",
            "libcore.");

    private static final Set<String> PRIMITIVES =
            Set.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

    private static final String LAMBDA = "$$Lambda";
    private static final String OLD_D8_LAMBDA = "-$$Lambda$";
    private static final int OLD_D8_HASH_LENGTH = 27;

    // Shop$$ExternalSyntheticLambda3, Shop$$InternalSyntheticLambda$1$9f2c…$0, Shop$$Lambda$12/0x0008
    private static final Pattern LAMBDA_SUFFIX = Pattern.compile("\\$\\$(?:(?:Ex|In)ternalSynthetic)?Lambda.*");
    private static final Pattern NUMBER = Pattern.compile("(?<=\\$|\\$lambda-|\\$Proxy)\\d++");
    private static final Pattern LAMBDA_HOST = Pattern.compile("(?<=^lambda\\$)([^$]++\\$\\d++)\\$.*");
    private static final Pattern SYNTHETIC =
            Pattern.compile("\\$\\$(?:(?:Ex|In)ternalSynthetic|Lambda|Nest\\$)|\\.\\$r8\\$lambda\\$|\\.access\\$");

    /** Where javac, D8 and kotlinc keep what was captured: this$0, f$1, arg$2, val$cart, $cart, L$0. */
    private static final Pattern CAPTURE = Pattern.compile("(?:this|f|arg|L)\\$\\d++|p\\$|val\\$.++|\\$[^$].*+");

    // a.b.c, q0.Ab$c, zq
    private static final Pattern OBFUSCATED = Pattern.compile("(?:[a-zA-Z]\\w?\\.){0,9}+\\w{1,3}+");

    private CodeNames() {}

    /** Whether the class or method comes with the device, and not with the app. */
    public static boolean isPlatform(String name) {
        return !name.startsWith("android.support.")
                && !name.startsWith("android.arch.")
                && PLATFORM.stream().anyMatch(name::startsWith);
    }

    public static boolean isPrimitive(String type) {
        return PRIMITIVES.contains(type);
    }

    public static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    /** The top-level class that an inner class or a lambda is written in. */
    public static String outerClass(String className) {
        return stableClass(className).split("\\$", 2)[0];
    }

    /** Whether a compiler made the field, for a value that an inner class, a lambda or a coroutine uses. */
    public static boolean isCapture(String field) {
        return CAPTURE.matcher(field).matches();
    }

    /** Whether somebody wrote this reference as a field, so that code can clear it. */
    public static boolean isDeclaredField(String reference) {
        return !reference.startsWith("[") && !reference.startsWith("<") && !isCapture(reference);
    }

    /** Whether R8 seems to have named both the class and its package. */
    public static boolean looksObfuscated(String className) {
        return OBFUSCATED.matcher(outerClass(className)).matches();
    }

    /** {@code Shop$2} as {@code Shop$N}, and a lambda in any compiler's spelling as {@code Shop$$Lambda}. */
    public static String stableClass(String className) {
        String name = className;
        int old = name.indexOf(OLD_D8_LAMBDA);
        if (old >= 0) {
            // -$$Lambda$Shop$Cart$HOrG1qglSjSUHSjKBn2rXtX0gGg. A method reference has the hash alone.
            int host = old + OLD_D8_LAMBDA.length();
            int end = name.length() - OLD_D8_HASH_LENGTH - 1;
            if (end < host - 1 || name.charAt(end) != '$') {
                end = name.lastIndexOf('$');
            }
            name = name.substring(0, old) + name.substring(host, Math.max(host, end)) + LAMBDA;
        }
        return withoutNumbers(LAMBDA_SUFFIX.matcher(name).replaceFirst(Matcher.quoteReplacement(LAMBDA)));
    }

    /** {@code f$1} as {@code f$N}: captured values and coroutine locals are numbered by position. */
    public static String withoutNumbers(String name) {
        return NUMBER.matcher(name).replaceAll("N");
    }

    /** For {@code class.method}. */
    static String stableMethod(String frame) {
        int dot = frame.lastIndexOf('.');
        String method = LAMBDA_HOST.matcher(frame.substring(dot + 1)).replaceFirst("$1");
        return (dot < 0 ? "" : stableClass(frame.substring(0, dot)) + ".")
                + withoutNumbers(method).replace("$lambda-", "$lambda$");
    }

    /** Whether {@code class.method} is a bridge that one compiler makes and another does not. */
    static boolean isSyntheticMethod(String frame) {
        return SYNTHETIC.matcher(frame).find();
    }
}
