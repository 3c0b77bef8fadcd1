package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The mappings that {@code traceconv deobfuscate} appends to a trace, one for each package. */
final class TraceMappings implements ClearNames {
    /** A class or one of its fields. Both have the same form, and a field has no members. */
    private record Renaming(String obfuscated, String clear, Map<String, String> members) {
        static Renaming read(CodedInputStream in, boolean isClass) throws IOException {
            String obfuscated = "";
            String clear = "";
            Map<String, String> members = new HashMap<>();
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (tag == (1 << 3 | BYTES)) {
                    obfuscated = in.readString();
                } else if (tag == (2 << 3 | BYTES)) {
                    clear = in.readString();
                } else if (tag == (3 << 3 | BYTES) && isClass) {
                    Renaming member = read(Wire.message(in), false);
                    members.put(member.obfuscated(), member.clear());
                } else {
                    in.skipField(tag);
                }
            }
            return new Renaming(obfuscated, clear.isEmpty() ? obfuscated : clear, members);
        }
    }

    private record PackageClass(String packageName, Renaming renaming) {
        /** An installed app's files are in a folder like {@code /data/app/~~Xk==/com.example-Yq==}. */
        boolean mayComeFrom(String location) {
            return !location.startsWith("/") || location.contains("/" + packageName + "-");
        }
    }

    private final Map<String, List<PackageClass>> byObfuscatedName = new HashMap<>();

    void read(CodedInputStream in) throws IOException {
        String packageName = "";
        List<Renaming> classes = new ArrayList<>();
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case 1 << 3 | BYTES -> packageName = in.readString();
                case 3 << 3 | BYTES -> classes.add(Renaming.read(Wire.message(in), true));
                default -> in.skipField(tag);
            }
        }
        for (Renaming renaming : classes) {
            byObfuscatedName
                    .computeIfAbsent(renaming.obfuscated(), name -> new ArrayList<>())
                    .add(new PackageClass(packageName, renaming));
        }
    }

    @Override
    public String className(String dumped, String location) {
        int brackets = dumped.contains("[") ? dumped.indexOf('[') : dumped.length();
        for (PackageClass known : byObfuscatedName.getOrDefault(dumped.substring(0, brackets), List.of())) {
            if (known.mayComeFrom(location)) {
                return known.renaming().clear() + dumped.substring(brackets);
            }
        }
        return dumped;
    }

    /** A field that R8 moved here from another class has that class in its clear name. */
    @Override
    public String qualifiedField(String dumpedOwner, String dumpedName) {
        for (PackageClass known : byObfuscatedName.getOrDefault(dumpedOwner, List.of())) {
            String clear = known.renaming().members().get(dumpedName);
            if (clear != null) {
                return clear.contains(".") ? clear : known.renaming().clear() + "." + clear;
            }
        }
        return className(dumpedOwner, "") + "." + dumpedName;
    }
}
