# Memory that is set aside for recording an OOM. Nothing reads it, so a shrinker would remove it.
-keepclassmembers class dev.headroom.sdk.CrashHandler { byte[] reserve; }

# The desktop layer names classes that Android lacks. An Android app never reaches it.
-dontwarn java.lang.management.**
-dontwarn javax.management.**
-dontwarn com.sun.management.**

# Annotations that only the SDK's own build reads.
-dontwarn org.jspecify.annotations.**
