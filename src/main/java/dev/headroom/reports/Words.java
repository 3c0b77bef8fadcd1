package dev.headroom.reports;

import dev.headroom.telemetry.DeviceClass;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as they read in a sentence, whatever the server's locale. */
public final class Words {
    private Words() {}

    @SuppressWarnings("AnnotateFormatMethod")
    public static String format(String template, @Nullable Object... values) {
        return String.format(Locale.ROOT, template, values);
    }

    public static String percent(double share) {
        return rounded(100 * share) + "%";
    }

    public static String mib(Number bytes) {
        return rounded(bytes.doubleValue() / DeviceClass.MIB) + " MiB";
    }

    /** Whole, or to two digits below ten. */
    public static String rounded(double value) {
        return value >= 10
                ? format("%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(2))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    public static String list(List<String> names) {
        int last = names.size() - 1;
        return last == 0 ? names.get(0) : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }
}
