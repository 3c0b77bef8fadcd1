package dev.headroom.sdk;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Exempts a class from the build's API 21 check. Its callers check the API level, or never run on Android. */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
@interface BeyondApi21 {}
