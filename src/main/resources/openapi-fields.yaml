# What the fields of the answers mean, for /v3/api-docs. A name that explains itself is not here.
# A key is a schema or a field, or several with commas between. ApiDescriptionTest fails on one that does not exist.

# The fleet

reports.Answer-reports.OomRate, reports.Answer-reports.Exits.Ended, reports.Answer-reports.MemoryReports.HeapUtilization:
  provisionalFrom: Sessions that started after this may not have died or reported yet
  debugSessionsLeftOut: Sessions of debug builds, which count only where a query filters or groups by environment
query.Group-reports.OomRate:
  oomSessions: Sessions with a fatal OutOfMemoryError. Several threads that throw in one session are one death
  rate: oomSessions over sessions. Both count at the session's start
  rateLow, rateHigh: The rate's 95% interval, by Wilson's method
  byKind: The dead sessions by the kind of their first fatal OOM
  killedSessions: Sessions without an OOM that the system ended for memory, where the user could notice or by its limiter
  killReportingSessions: >-
    Batch sessions on API 30 or later, and any other that did report a kill. A device that sends
    `reportsLowMemoryKills: false` stays out
  killRate: killedSessions over killReportingSessions
  suspectedKillSessions: SIGKILLs at importance 230 or below, on devices that don't report low-memory kills as such
  installs: Distinct install ids that started a session. Missing past 500 groups, and for days that only 0.1.0 counted
  affectedInstalls: Installs with a fatal OOM
  diedInstalls: Installs with a fatal OOM or a kill. Missing once a killed session of the window has expired
  installDeathRate: diedInstalls over installs
  worstInstallShare: The share of all OOMs and kills that one install holds, which is high in a crash loop
  withoutRepeats: The OOM rate where an install dies at most once a day, or once an hour in an hourly series
query.Group-reports.OomShares.Shares:
  ooms: Fatal OOMs, counting an install once a day
reports.OomShares.OnScreen:
  snapshotShare: The screen's share of the snapshots that name a screen
query.Group-reports.Exits.Ended:
  reason: >-
    For memory, `low_memory`, `memory_limiter`, `suspected_kill`, or `oom` for a session with a fatal OOM. The others
    are named after Android's, as in `anr` and `user_requested`
  share: Of the sessions whose exit is known
query.Group-reports.PlayLimits.Standing:
  p90Bytes: Of anonymous RSS plus swap, with each snapshot weighed alike
  status: It is `near` from 80% of the limit, and `too_few` below 100 snapshots
query.Group-reports.MemoryReports.HeapUtilization:
  p50, p90, p95, p99: Of usedBytes over the growth limit, in all snapshots
  shareOver80: The share of snapshots above 80% of the limit
  sessionPeak: The same for each session's highest snapshot, which counts at the session's start
query.Group-reports.GcReports.Activity:
  minutes: The running time that the readings cover. Each rate divides by the time that its own counter covers
query.Group-reports.GcReports.Gc:
  source: It is `log` for collections from log lines, which ART prints only for slow ones, and otherwise `event`
  longStalls: Stalls of over 16 ms
  stallMicros: A collection's whole time where an allocation had to wait, and otherwise its pauses

# Sessions

reports.SessionsResource.SessionList:
  total: With counted=true, how many sessions match
  outOf, share: With peakOver too, all that have a peak, and the total's share of those
  next: The `cursor` for the following page
reports.SessionFacts, reports.SessionsResource.SessionDetail:
  counted: Whether it joins rates, unless it is of a debug build
  peakBytes: Its highest snapshot, or in an uploaded log the most that a collection left in use
reports.SessionsResource.SessionDetail:
  ooms, exits, leaks: Up to 200
  death: What filled its heap, if it died and left a graph
  nextPage: Past 50,000 events, the `page` to ask for next

# OOMs and their causes

query.Group-ooms.OomGroup:
  screen: Missing where the reports named none, or several
  screens: For a stack, its twenty worst screens
  stackSignature, frames: Where the stack is to blame, the frames that it is grouped by, and their hash
  reports: Errors, caught ones included. Those from logcat files are left out
  sessions: Sessions with at least one. A session can be in several groups
  fatalSessions: Sessions with a fatal one. Groups are ranked by these, then by sessions and reports
  reportsWithTextDropped: Those that came past the app's budget for text. Without a stack, they are grouped by screen
  requestedBytes: The median, within 1%, over the messages that give a size
  sample: The newest report, preferring one with a stack trace, then a fatal one
ooms.OomGroup.Sample:
  stackLeftOut: An answer holds about a million characters of stacks. Past that, the sample's session shows its stack
causes.CauseRankings.CauseRanking:
  dumps: Deaths that left a graph. An `oom` dump of a half-empty heap is left out if its session reports another kind of error
  unexplainedDumps: Those in which no field exceeds the healthy dumps by a twentieth of the heap
causes.RankedCause, causes.CauseRankings.CauseDetail:
  reference: The one to cut
  leakSignature: The leak group of the same bug, if there is one
  share: Of the deaths that left a graph
  deaths: An estimate among all full-heap OOMs
  shareLow, shareHigh, deathsLow, deathsHigh: A 95% interval, which allows for chance alone
  healthyBytes: What the field holds in healthy dumps

# Leaks

reports.Leaks.LeakRanking:
  analyses: Every run of LeakCanary and every dump, clean ones included. Logcat files count nowhere
  ungroupedTraces: Traces that are still queued, could not be grouped, or came past the app's budget for text
  leaks: By harm. Ignored and resolved groups come last
  fixes: The twenty that were resolved last
reports.RankedLeak, reports.Leaks.LeakDetail:
  signature: Headroom's own, which holds from release to release
  leakingClass: What leaked in the group's first trace
  library: Whether LeakCanary knows it as a library's leak
  pattern, reference, advice: What holds the object, which reference to cut, and how
  firstVersion, lastVersion, firstSeenAt, lastSeenAt: Of all time, whatever the query
  leakCanarySignatures: Up to 100
  isNew: It is open, and was first seen at most seven days before `to`
  installs: The distinct install ids of the sessions that reported it, estimated past 8,000
  share: Analyses that found it, divided by all analyses
  retainedBytes: The mean over the traces that give a size
  harmBytes: The share times the size, which is what it costs the average analysed heap
  severity: Its harm is `medium` from 50 KiB, and `high` from 512 KiB
reports.Leaks.LeakDetail:
  inLogs: Its reports in uploaded logcat files
  trace: The newest that matches the filters, with names restored
  rawTrace: The text with the device's names, where a mapping changed them
  sessionId, traceVersion: Where the trace came from. `sessions?leak=` lists the other sessions
triage.TriageChange:
  status: It is `open`, `resolved` or `ignored`. Resolving what has regressed starts afresh
  fixedIn: The first version with the fix. Default is every version after the last that had the problem
  note, ticket: >-
    Up to 2,000 characters, and a ticket is an http or https link. One that is left out stays as it is, and an empty one
    is removed
triage.FixEvidence:
  analyses: Of the versions that should have the fix. For a cause, these are the deaths that left a graph
  reports: Those among them that still found the problem
  shareHigh: The true share is below this with 95% confidence
  shareBefore: The share in the earlier versions that had the problem

# Findings, incidents and screens

findings.Finding:
  kind: The rule's id, which never changes
  severity: It is `high`, `medium` or `low`. Findings are ranked by this and then by sessions
  subject: The screen, process, kind of OOM, signature or cache, where there is one
  title, summary, remedy: They hold names from devices, so show them as text
  link: The REST path of the data, with the same window and filters. It shows every number of the evidence
  sessions: Roughly how many it concerns
  deviceClass: The class where it is worst, which summary, evidence and link are of. A finding of the whole fleet has none
  classes: Each class that it holds on, worst first
  culprit: On oom_screen and rising_floor, the screen that keeps 4 MiB of heap or more a visit
incidents.Incident:
  since, until: Whole hours. A death counts at its session's start
  ongoing: It has no `until`. Reports come late, so the last six hours never show that it is over
  where: Up to four dimensions and their values. It is empty, and `everywhere` is true, when no slice stands out
  rollout: The new version, build, process or attribute that the rise came with, if any
  expected: The deaths that history predicts for the same sessions. In a large app it comes from about 60,000 survivors
  what, summary: The slice and the whole incident in words. They hold names from devices, so show them as text
  link: The REST path of exactly its dead sessions
  hours: The slice's deaths in each hour, from two days before it
query.Group-screens.Screen:
  keeps: >-
    It is `heap` or `native` for memory kept on every visit, `first_visit` for a cache, `none_found`, or `too_few` where
    fewer than ten sessions came back to the screen
  keptBytesPerVisit: The heap that stays after each visit but a session's first. An estimate of nothing can be below zero
  keptAnonBytesPerVisit: The same for anonymous memory, which includes the heap
  keptBytesLow, keptBytesHigh, keptAnonBytesLow, keptAnonBytesHigh: The 95% interval. Missing unless three sessions came back
  firstVisitBytes: The heap that stays after a session's first visit
  medianPeakBytes, p90PeakBytes: Of the heap's peak while it is shown
  deathsOn: Fatal OOMs and kills on it
  deathsAfter: Those on another screen after a visit to it
query.Group-screens.ScreenSample:
  visitsExact, deathsExact: Whether all were read. Otherwise the screens' counts are scaled up
query.Group-screens.HeapFloor:
  sampledSessions: From among the newest 5,000 that ran ten minutes. For a rare class, filter by it to get a full sample
  slopeBytesPerMinute, minutesToLimit: Of the rising session with the median slope
  clearestSessionId: The one that gained most

# The release gate

gate.Releases.ReleaseList:
  candidate: The newest release that has real traffic and still runs. A pre-release only where there are no two final ones
  baseline: The newest older release that was widely adopted
gate.ReleaseComparison:
  verdict: It is `pass`, `fail` or `inconclusive`
  reason: Why. It names any check that is undecided or has no data, also on a pass
  rateRatio, rateRatioLow, rateRatioHigh: Those of the check `oom`
  settledBefore: Where the young sessions begin
  sameDays: False where the days were pooled, because shared days hold under 5% of what the sessions could tell
  moreSessionsNeeded: Roughly how many more candidate sessions would decide the check `oom`, if the baseline's grow in step
  baselineRateOnCandidateMix: The baseline's OOM rate, had it run on the candidate's devices and days
  peakShift: The change in the p90 of session-peak utilization, over classes weighted by the candidate's sessions. 0.05 is five points
  groups: Each device class. Its intervals are its own, so one can lie above 1 while `worse` is false
  newLeaks: Up to 100 that the candidate reported and the baseline did not. They don't change the verdict
gate.ReleaseComparison.CheckResult:
  ratio: >-
    The candidate's figure over the baseline's, like for like, so it is not the quotient of the plain figures. What
    would be infinite is missing
  ratioLow: It is wrong at most 1% of the time, over all looks
  ratioHigh: It is wrong at most 5% of the time, over all looks
gate.ReleaseComparison.Version:
  sessions: Those of allSessions that were compared
  youngSessions: Left out as younger than settleHours
  unmatchedSessions: Left out because the other side has none of their stratum or day
  repeatOoms: Left out as an install's later OOMs of one day. Sessions without an install id count in full

# Heap dumps

dumps.Uploads.DumpReceipt:
  duplicate: The app has this dump already, however it was packed. One that had failed is queued again
  corrected: The duplicate changed a parameter or has a new mapping, so it is analysed anew and its leaks are replaced
  note: Names any parameter that was not applied
reports.DumpsResource.ExplainedDump:
  apiLevel: Missing for a desktop JVM
  heapBytes: All objects, garbage included
  reachableBytes: What GC roots hold strongly
  retainers: The 25 biggest. They don't overlap
  otherBytes: The part of reachableBytes that no listed retainer has
  dominatorTree: >-
    Siblings of one class are one node, and a chain is its first link. It keeps the 600 biggest nodes that have 0.1% of
    the heap, to a depth of 40
  reachable: Large objects and bitmaps, without garbage
  classes: The 1,000 biggest
  spaces: The large-object space holds primitive arrays and strings of 12 KiB or more. A JVM has one space, `heap`
  lruCaches: The 100 biggest classes named LruCache, such as android.util.LruCache, and their subclasses
  notes: What the format lacks, and what had to be left out or shortened
heap.Retainer:
  heldBy: The last field on the path that is not a collection's own. Of several holders, the one that holds most
  holders: Up to 20 fields that hold these objects together
  retainedBytes: With native memory, and without the retainers within
  nativeBytes: The native part of that
  contents: A collection's main class of elements
  holdings: Each holder's share and path. Past 2,000 objects, the shares come from a sample
heap.DumpAnalysis.Bitmaps:
  duplicates, duplicateBytes: Missing where the dump has no pixels
  sizes: The ten that take most memory
heap.DumpAnalysis.LruCache:
  shareOfGrowthLimit: Without native memory, as the runtime counts it. A result that 0.1.0 stored includes that
  size, maxSize: Missing in a Perfetto graph
query.Group-dumps.DumpComposition:
  reachableBytes, reachableShareOfLimit: What GC roots hold on the Java heap. Each figure is a mean over the finished dumps
  cacheBytes, cacheShareOfLimit: What all LruCaches retain. One that is reached through another counts once
  largeObjectShare: The large-object space's part of all objects. Missing for a desktop JVM
  bitmapShare: The bitmaps' part of all objects and native pixels together
  reachableLargeObjectShare, reachableBitmapBytes, reachableBitmapShare: >-
    Without garbage. For a dump that 0.1.0 analysed, all its garbage is taken off each
  retainers, caches: Those that take most, summed over the dumps. A cache is usually a retainer too, so don't add the lists
dumps.DumpComposition.DumpHolder:
  dumps: How many dumps list it. Its means are over these
  shareOfLimit: Without native memory. Missing where no limit is known
  maxRetainedBytes, dumpId: Its largest size, and that dump, which has its path from a GC root
dumps.DumpComparisons.DumpComparison:
  growth: >-
    From what grew most to what shrank most. Retainers are matched by signature, or else by a field that holds both. One
    that a dump does not list counts as 0 there, unless it is too small to have been listed

# Logcat files

ingest.logcat.LogcatAnswer:
  linesUsed: Lines that gave an event or a growth limit
  warnings: What looked like an event but could not be read
ingest.logcat.LogcatAnswer.ProcessSummary:
  dated: False where the log has no dates, so that its times give only order and distance
  heapAfterGc: Up to 256 readings. Past that, each run of neighbours keeps its lowest and its highest
  ooms: The first ten, and the fatal one, with 400 characters of each message
  leakReports: LeakCanary's reports, clean ones included
  leaks: Their first 20 groups
  exit: The system's kill
ingest.logcat.LogcatAnswer.Gc:
  byCause: It names 32 causes, and sums further ones as `other`
  longestStalls: The five longest of those over 16 ms
