package dev.headroom.advice;

import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import java.util.List;
import java.util.regex.Pattern;

/** The first leaking object of a path. Those after it leak only because it does. */
final class Leaked {
    private static final Pattern VIEW = Pattern.compile(
            "(?:View|Layout|Toolbar|Bar|Button|Text|Pager|Pager2|Group|Container|Binding|BindingImpl)$|\\.widget\\.");
    private static final Pattern COMPONENT = Pattern.compile("(?:Activity|Fragment|Service|ViewModel)\\d{0,2}$");

    private final String className;

    /** Nobody ends a stock view or a wrapper of a Context, so the screen behind such an object stands for it. */
    Leaked(List<String> leakingClasses, AppCode code) {
        className = leakingClasses.stream()
                .filter(name -> COMPONENT.matcher(name).find()
                        || (code.owns(name)
                                && !name.contains("$")
                                && !VIEW.matcher(name).find()))
                .findFirst()
                .orElse(leakingClasses.get(0));
    }

    /** Whether only a view has ended, which is nearly always that of a fragment on the back stack. */
    boolean isView() {
        return VIEW.matcher(className).find() && !COMPONENT.matcher(className).find();
    }

    boolean isViewModel() {
        return className.endsWith("ViewModel");
    }

    boolean isActivity() {
        return className.endsWith("Activity");
    }

    boolean isService() {
        return className.endsWith("Service");
    }

    String name() {
        return CodeNames.simpleName(className);
    }

    /** The last moment to let go of it, as the end of a sentence. */
    String when() {
        if (isView()) {
            return "when " + name() + " leaves the screen (in a fragment, in onDestroyView)";
        }
        return isViewModel() ? "in " + name() + ".onCleared" : "before " + name() + " is destroyed";
    }
}
