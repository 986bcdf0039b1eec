package org.openjdk.jcstress.annotations;

import java.lang.annotation.*;

/** A method that runs once every actor has finished. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Arbiter {}
