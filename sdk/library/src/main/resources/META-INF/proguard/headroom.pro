# Memory that is set aside for recording an OOM and dumping its heap. Nothing reads it, so a shrinker would remove it.
-keepclassmembers class dev.headroom.sdk.CrashHandler { byte[] reserve; }
-keepclassmembers class dev.headroom.sdk.PlainCapture { byte[] reserve; }

# A stripped dump keeps the values of a few libraries' fields, which the SDK can find only by their names.
-keepnames class **.LruCache { *** size; *** maxSize; }
-keepnames class androidx.compose.runtime.CompositionImpl { boolean disposed; }
-keepnames class mortar.MortarScope { boolean dead; }

# An app may be compiled against an Android from before these. The SDK checks the API level.
-dontwarn android.os.Profiling*

# The desktop layer names classes that Android lacks. An Android app never reaches it.
-dontwarn java.lang.management.**
-dontwarn javax.management.**
-dontwarn com.sun.management.**

# Annotations that only the SDK's own build reads.
-dontwarn org.jspecify.annotations.**
