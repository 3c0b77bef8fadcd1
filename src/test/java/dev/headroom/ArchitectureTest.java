package dev.headroom;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> ORDER = Stream.of(
                    "telemetry",
                    "text",
                    "art",
                    "leakcanary",
                    "advice",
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
                    "access",
                    "discards",
                    "texts",
                    "store",
                    "releases",
                    "query",
                    "audit",
                    "rollup",
                    "recaps",
                    "grouping",
                    "triage",
                    "mappings",
                    "ooms",
                    "leaks",
                    "ingest",
                    "dumps",
                    "causes",
                    "reports",
                    "steering",
                    "screens",
                    "incidents",
                    "gate",
                    "findings",
                    "metrics",
                    "notifications",
                    "erasure",
                    "demo")
            .map(name -> "dev.headroom." + name + "..")
            .toList();

    /** The packages that may name each table in SQL, its owner first. */
    private static final Map<String, List<String>> MAY_NAME = mayName("""
            apps credentials: apps
            sign_ins: access
            audit_log: audit
            expiry: database
            discards: discards
            webhooks webhook_deliveries watched_apps told_events: notifications
            shared_texts text_leases: texts
            later_batch_ids exits: store
            # The partitions of these two are made and dropped in one place.
            batches: store database
            rollups: rollup database
            # Reports read sessions through the named queries of "query". An OOM or a leak has its dimensions from a join.
            sessions: store query ooms leaks
            erased_sessions: store query
            rollup_queue dimension_values waiting_values open_periods: rollup
            recaps recap_marks: recaps
            grouping_queue: grouping
            mappings mapping_sections: mappings
            ooms: ooms
            sdk_settings: steering
            cause_triage: causes
            leaks leak_analyses leak_groups leak_versions: leaks
            heap_dumps dump_chunks dump_results dump_holders dump_suspects: dumps""");

    /** A text block or a string. */
    private static final Pattern LITERAL = Pattern.compile("(?s)\"\"\".*?\"\"\"|'\"'|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"");

    /** Tells SQL from a sentence that says "from sessions". */
    private static final Pattern SQL = Pattern.compile(
            "\\b(select|insert into|update \\w+ (\\w+ )?set|delete from|where \\S+ =|join \\w+ \\w+ on)\\b");

    private static final Pattern TABLE_IN_SQL = Pattern.compile("\\b(?:from|join|into|update) (\\w+)");
    private static final Pattern TABLE_IN_CALL =
            Pattern.compile("(?:BulkInsert<[^(]*|insertInto|AppTable|@Table)\\(\\s*(?:name = )?\"(\\w+)\"");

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

    @Test
    void everyTableHasAnOwner() throws IOException {
        Set<String> tables = new HashSet<>();
        Set<String> dropped = new HashSet<>();
        for (Path migration : filesIn("db/migration")) {
            Pattern.compile("(?m)^(create|drop) table (\\w+)")
                    .matcher(Files.readString(migration))
                    .results()
                    .forEach(found -> (found.group(1).equals("create") ? tables : dropped).add(found.group(2)));
        }
        tables.removeAll(dropped);

        assertThat(MAY_NAME.keySet()).hasSameElementsAs(tables);
    }

    @Test
    void onlyItsOwnerNamesATable() throws IOException {
        Set<String> namedByOwner = new HashSet<>();
        Set<String> trespasses = new TreeSet<>();
        Path root = Path.of("src/main/java/dev/headroom");
        for (Path file : filesIn(root.toString())) {
            String from = root.relativize(file).getName(0).toString();
            for (String table : tablesNamedIn(Files.readString(file))) {
                if (!MAY_NAME.get(table).contains(from)) {
                    trespasses.add(root.relativize(file) + " names " + table);
                } else if (MAY_NAME.get(table).get(0).equals(from)) {
                    namedByOwner.add(table);
                }
            }
        }

        assertThat(trespasses).isEmpty();
        assertThat(namedByOwner).as("the search sees each table's SQL").hasSameElementsAs(MAY_NAME.keySet());
    }

    private static List<String> tablesNamedIn(String source) {
        Stream<MatchResult> inSql = LITERAL.matcher(source)
                .results()
                .map(MatchResult::group)
                .filter(SQL.asPredicate())
                .flatMap(sql -> TABLE_IN_SQL.matcher(sql).results());
        return Stream.concat(inSql, TABLE_IN_CALL.matcher(source).results())
                .map(found -> found.group(1))
                .filter(MAY_NAME::containsKey)
                .toList();
    }

    private static List<Path> filesIn(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static Map<String, List<String>> mayName(String lines) {
        Map<String, List<String>> packages = new HashMap<>();
        lines.lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(": ", 2))
                .forEach(sides -> Stream.of(sides[0].split(" "))
                        .forEach(table -> packages.put(table, List.of(sides[1].split(" ")))));
        return packages;
    }
}
