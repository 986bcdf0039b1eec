package org.openjdk.jcstress.annotations;

import java.lang.annotation.*;

/** The method that should make the actor of a termination test return. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Signal {}
