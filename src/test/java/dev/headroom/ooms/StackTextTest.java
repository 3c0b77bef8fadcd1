package dev.headroom.ooms;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StackTextTest {
    @Property(seed = "1", tries = 300)
    void theMessageGoesBackWhereItWas(@ForAll("texts") String stack, @ForAll("texts") String message) {
        assertThat(StackText.withMessage(
                        StackText.withoutMessage(1, stack, message).body(), message))
                .isEqualTo(stack);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of("OutOfMemoryError: ", "a", "$1", "\n")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }
}
