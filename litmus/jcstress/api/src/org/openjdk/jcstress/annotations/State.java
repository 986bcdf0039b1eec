package org.openjdk.jcstress.annotations;

import java.lang.annotation.*;

/** The class of the object that the actors share. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface State {}
