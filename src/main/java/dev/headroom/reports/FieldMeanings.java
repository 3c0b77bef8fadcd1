package dev.headroom.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import io.swagger.v3.core.util.Yaml31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;

/**
 * Says in the API description what the answers' fields mean. The words are in a file and not in annotations, because
 * many of the records are plain Java, and one record's fields show in several schemas.
 */
@Component
class FieldMeanings implements OpenApiCustomizer {
    private final Map<String, Map<String, String>> bySchemasAndFields;

    FieldMeanings() throws IOException {
        String yaml = new ClassPathResource("openapi-fields.yaml").getContentAsString(UTF_8);
        bySchemasAndFields = Yaml31.mapper().readValue(yaml, new TypeReference<>() {});
    }

    @Override
    public void customise(OpenAPI api) {
        bySchemasAndFields.forEach((schemas, meanings) -> {
            for (String schema : names(schemas)) {
                meanings.forEach((fields, meaning) ->
                        names(fields).forEach(field -> find(api, schema, field).setDescription(meaning)));
            }
        });
    }

    private static Schema<?> find(OpenAPI api, String schemaName, String fieldName) {
        Schema<?> schema = api.getComponents().getSchemas().get(schemaName);
        Schema<?> field = schema == null ? null : schema.getProperties().get(fieldName);
        if (field == null) {
            throw new IllegalStateException(
                    "openapi-fields.yaml names " + schemaName + "." + fieldName + ", which no answer has");
        }
        return field;
    }

    private static List<String> names(String withCommas) {
        return List.of(withCommas.split(", "));
    }
}
