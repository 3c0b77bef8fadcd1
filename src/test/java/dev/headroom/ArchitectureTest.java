package dev.headroom;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> ORDER = Stream.of(
                    "telemetry",
                    "text",
                    "art",
                    "leakcanary",
                    "mapping",
                    "logcat",
                    "heap",
                    "hprof",
                    "shark",
                    "perfetto",
                    "cli",
                    "database",
                    "http",
                    "apps",
                    "texts",
                    "store",
                    "releases",
                    "query",
                    "rollup",
                    "grouping",
                    "triage",
                    "mappings",
                    "ooms",
                    "leaks",
                    "ingest",
                    "dumps",
                    "reports",
                    "screens",
                    "incidents",
                    "gate",
                    "findings",
                    "metrics",
                    "erasure",
                    "demo")
            .map(name -> "dev.headroom." + name + "..")
            .toList();

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.headroom");

    @Test
    void eachPackageImportsOnlyThoseBeforeIt() {
        for (int i = 0; i < ORDER.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
                    .allowEmptyShould(true)
                    .check(MAIN);
        }
    }

    @Test
    void onlyItsAdapterUsesShark() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.headroom.shark")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("shark..")
                .check(MAIN);
    }

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.headroom")
                .should()
                .resideInAnyPackage(ORDER.toArray(String[]::new))
                .check(MAIN);
    }

    @Test
    void thoseBeforeTheDatabaseArePlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(ORDER.subList(0, ORDER.indexOf("dev.headroom.database.."))
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "jakarta..", "java.sql..")
                .check(MAIN);
    }
}
