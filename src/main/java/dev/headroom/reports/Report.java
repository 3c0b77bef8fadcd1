package dev.headroom.reports;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells the API description that a resource takes the shared parameters of {@link dev.headroom.query.Parameters}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Report {
    /** Its own parameters, each as {@code name: what it does}. */
    String[] value() default {};
}
