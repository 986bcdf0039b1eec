package org.openjdk.jcstress.annotations;

/** The grade of an outcome. The last two are violations. */
public enum Expect { ACCEPTABLE, ACCEPTABLE_INTERESTING, FORBIDDEN, UNKNOWN }
