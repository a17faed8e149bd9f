package org.apache.http.message;

/** Stands for a copy of Apache's library that an app brings, and Android's own hides. */
public abstract class AbstractHttpMessage {}
