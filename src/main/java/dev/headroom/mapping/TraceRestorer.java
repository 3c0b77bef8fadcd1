package dev.headroom.mapping;

import dev.headroom.art.CodeNames;
import dev.headroom.leakcanary.PrintedObject;
import dev.headroom.leakcanary.PrintedObject.Reference;
import dev.headroom.leakcanary.PrintedTrace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Restores the classes and fields of a leak trace, and those in its labels. */
final class TraceRestorer {
    // mContext instance of a.b with mDestroyed = true
    private static final Pattern CLASS_IN_LABEL = Pattern.compile(
            "(?<=instance of |subclass of |implementing |because |wrapping activity )[\\w$-]++(?:\\.[\\w$-]++){0,30}+(?![.\\w])");

    // Leaking: NO (b↓ is not leaking)
    private static final Pattern NEIGHBOUR_IN_LABEL = Pattern.compile("(?<![\\w$])[\\w$]++(?=[↓↑])");

    // c instance of a.b
    private static final Pattern FIELD_IN_LABEL = Pattern.compile("^[\\w$]++(?= instance of )");

    // 1:2:void com.example.Base.<init>():10:11 -> <init>
    private static final Pattern CONSTRUCTOR = Pattern.compile(" ([^\\s<]++)(?<=\\.)<init>");

    /** Each such search can load thousands of classes, and the trace comes from outside. */
    private static final int MAX_SEARCHES = 20;

    /** Labels name a few. Past what the mapping caches, each would cost a lookup of its own. */
    private static final int MAX_CLASSES_IN_LABELS = 500;

    private final Mapping mapping;
    private final Set<String> classesInLabels = new HashSet<>();
    private int searches;

    private record Field(MappedClass owner, MappedMember member) {}

    TraceRestorer(Mapping mapping) {
        this.mapping = mapping;
    }

    PrintedTrace restore(PrintedTrace trace) {
        List<PrintedObject> objects = new ArrayList<>(trace.path());
        objects.add(trace.leaking());
        objects.stream()
                .flatMap(object -> object.labels().stream())
                .flatMap(label -> CLASS_IN_LABEL.matcher(label).results().map(MatchResult::group))
                .distinct()
                .limit(MAX_CLASSES_IN_LABELS)
                .forEach(classesInLabels::add);
        mapping.preload(Stream.concat(objects.stream().map(PrintedObject::className), classesInLabels.stream())
                .toList());
        Map<String, Set<String>> simpleNames = objects.stream()
                .map(PrintedObject::className)
                .collect(Collectors.groupingBy(
                        CodeNames::simpleName,
                        Collectors.mapping(name -> CodeNames.simpleName(mapping.className(name)), Collectors.toSet())));
        List<PrintedObject> restored = new ArrayList<>();
        for (int i = 0; i < objects.size(); i++) {
            PrintedObject object = objects.get(i);
            Reference reference = object.reference();
            restored.add(new PrintedObject(
                    mapping.className(object.className()),
                    object.type(),
                    object.labels().stream()
                            .map(label -> label(label, object.className(), simpleNames))
                            .toList(),
                    reference == null
                            ? null
                            : reference(
                                    reference,
                                    object.className(),
                                    mapping.className(objects.get(i + 1).className()))));
        }
        PrintedObject leaking = restored.remove(restored.size() - 1);
        return new PrintedTrace(trace.heading(), trace.gcRoot(), restored, leaking);
    }

    private String label(String label, String className, Map<String, Set<String>> simpleNames) {
        String text =
                replace(CLASS_IN_LABEL, label, name -> classesInLabels.contains(name) ? mapping.className(name) : name);
        text = replace(FIELD_IN_LABEL, text, field -> mapping.fieldName(className, field));
        return replace(NEIGHBOUR_IN_LABEL, text, name -> {
            Set<String> originals = simpleNames.getOrDefault(name, Set.of());
            return originals.size() == 1 ? originals.iterator().next() : name;
        });
    }

    private static String replace(Pattern pattern, String text, UnaryOperator<String> change) {
        return pattern.matcher(text).replaceAll(found -> Matcher.quoteReplacement(change.apply(found.group())));
    }

    private Reference reference(Reference reference, String className, String target) {
        String element = className.replace("[]", "");
        boolean ownName = reference.owner().equals(CodeNames.simpleName(element));
        String owner = ownName ? CodeNames.simpleName(mapping.className(element)) : reference.owner();
        Field field = reference.isField() ? field(reference, className, ownName, target) : null;
        return field == null
                ? new Reference(reference.isStatic(), owner, reference.name(), reference.underlined())
                : new Reference(
                        reference.isStatic(),
                        CodeNames.simpleName(field.owner().original),
                        field.member().name(),
                        reference.underlined());
    }

    /**
     * The trace gives only the simple name of the class that declares a field, and a mapping has no superclasses. So
     * the classes of that name are narrowed down, and the field stays obfuscated unless exactly one is left.
     */
    private @Nullable Field field(Reference reference, String className, boolean ownName, String target) {
        MappedClass holder = mapping.find(className).orElse(null);
        List<Field> found = new ArrayList<>();
        Consumer<MappedClass> search = owner -> owner.fields(reference.name()).stream()
                .filter(member -> canHold(member.type(), target))
                .forEach(member -> found.add(new Field(owner, member)));
        if (holder != null && ownName) {
            search.accept(holder);
        }
        // R8 leaves out a class that kept all its names, but it may still inherit from one that did not.
        boolean mayInherit = !reference.isStatic() && !CodeNames.isPlatform(className);
        List<Field> left = found;
        if (found.isEmpty() && mayInherit && searches++ < MAX_SEARCHES) {
            mapping.forEachNamed(reference.owner(), search);
            if (found.size() > 1 && holder != null) {
                left = likelyInherited(found, holder, mapping.textOf(className));
            }
        }
        left = narrow(left, field -> field.member().type().equals(target));
        return left.size() == 1 ? left.get(0) : null;
    }

    /** R8 gives no field the name of an inherited one, and an inlined constructor leaves its class's name behind. */
    private static List<Field> likelyInherited(List<Field> fields, MappedClass heir, String heirsSection) {
        Set<String> constructed = CONSTRUCTOR
                .matcher(heirsSection)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
        List<Field> left =
                narrow(fields, field -> field.owner().fieldNames().stream().noneMatch(heir.fieldNames()::contains));
        return narrow(left, field -> constructed.contains(field.owner().original + "."));
    }

    private static boolean canHold(String type, String target) {
        if (type.endsWith("[]")) {
            return target.endsWith("[]");
        }
        return type.equals(target) || !(CodeNames.isPrimitive(type) || type.equals("java.lang.String"));
    }

    private static List<Field> narrow(List<Field> fields, Predicate<Field> likely) {
        List<Field> kept = fields.stream().filter(likely).toList();
        return kept.isEmpty() ? fields : kept;
    }
}
