package dev.headroom.reports;

import com.fasterxml.jackson.databind.JavaType;
import io.swagger.v3.core.jackson.TypeNameResolver;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Names a schema of the API description by its record's full name, as in {@code gate.ReleaseComparison.ClassSide}. By
 * default it is the simple name, and of two records that share one, the second silently gets the first one's shape.
 */
final class SchemaNames extends TypeNameResolver {
    @Override
    protected String getNameOfClass(Class<?> type) {
        return type.getName().replace("dev.headroom.", "").replace('$', '.');
    }

    /** As in {@code query.Group-reports.OomRate}. OpenAPI allows no angle brackets in a name. */
    @Override
    protected String nameForGenericType(JavaType type, Set<Options> options) {
        var name = new StringJoiner("-").add(nameForClass(type, options));
        type.getBindings().getTypeParameters().forEach(argument -> name.add(nameForType(argument, options)));
        return name.toString();
    }
}
