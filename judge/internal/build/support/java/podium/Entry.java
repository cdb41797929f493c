package podium;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** A method of the entry's class. None of the entry's code runs before it is called. */
final class Entry {
  /** The exit status by which a build learns that the method does not fit. */
  private static final int WRONG_SIGNATURE = 71;

  private final Method method;
  private final Constructor<?> constructor;

  private Entry(Method method, Constructor<?> constructor) {
    this.method = method;
    this.constructor = constructor;
  }

  /**
   * Finds the method in the class that the first argument names. With the second argument "check"
   * the program ends here.
   */
  static Entry find(String[] args, Class<?> result, String name, Class<?>... parameters) {
    Channel.open();
    Entry entry = null;
    try {
      Class<?> owner = Class.forName(args[0], false, Entry.class.getClassLoader());
      Method method = methodOf(owner, name, parameters);
      if (method.getReturnType() != result) {
        throw new NoSuchMethodException(name + " returns " + method.getReturnType().getTypeName());
      }
      method.setAccessible(true);
      Constructor<?> constructor = null;
      if (!Modifier.isStatic(method.getModifiers())) {
        constructor = owner.getDeclaredConstructor();
        constructor.setAccessible(true);
      }
      entry = new Entry(method, constructor);
    } catch (ReflectiveOperationException e) {
      System.err.println(e.toString().replace("<init>", "<constructor without parameters>"));
      Channel.end(WRONG_SIGNATURE);
    }
    if (args.length > 1) {
      Channel.end(0);
    }
    return entry;
  }

  private static Method methodOf(Class<?> owner, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    try {
      return owner.getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      return owner.getMethod(name, parameters);
    }
  }

  /** Calls the method, on a new object unless it is static, and throws what it throws. */
  Object call(Object... arguments) throws Throwable {
    try {
      return method.invoke(constructor == null ? null : constructor.newInstance(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
