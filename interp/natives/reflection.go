package natives

import (
	"errors"
	"strconv"

	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
	"jmmcheck/interp/internal/classgen"
)

// listReflectionNatives returns the natives of java.lang.reflect that invoke methods and
// create objects, arrays and proxy classes.
func listReflectionNatives() nativeTable {
	return nativeTable{
		"java/io/ObjectStreamClass": {"hasStaticInitializer": newClassPredicate(func(class *interp.Class) bool {
			return class.FindDeclaredMethod(cf.ClassInitializerName, "()V") != nil
		})},
		"java/io/ObjectStreamClassPatch": {"constructInstance": newClassQuery(func(c *nativeCall, class *interp.Class) value {
			object := c.allocateObject(c.requireInstantiable(class))
			c.invokeMethod(c.getMirroredClass(c.args[1]), cf.ConstructorName, "()V", object)
			return object
		})},
		"java/lang/reflect/ProxyPatch":            {"defineProxyClass": wrapNative(defineProxyClass)},
		methodClass:                               {"isCallerSensitive": returnZero}, // Invoker does not use the result
		methodHandleClass:                         {"invokeWithArray": wrapNative(invokeWithArray)},
		"java/lang/invoke/LambdaMetafactoryPatch": {"defineLambdaClass": wrapNative(defineLambdaClass)},
		invokerClass:                              {"invokeTarget": wrapNative(invokeReflectively)},
		"java/lang/reflect/Array": {
			"newArray":      wrapNative(func(c *nativeCall) value { return c.newReflectiveArray(c.args[1]) }),
			"multiNewArray": wrapNative(func(c *nativeCall) value { return c.newReflectiveArray(c.loadElements(c.args[1], interp.Int)...) }),
			"getLength": wrapNative(func(c *nativeCall) value {
				c.getElementType(c.args[0])
				return c.runStep(func() (value, error) { return c.t.GetArrayLength(c.args[0]) })
			}),
		},
	}
}

func (c *nativeCall) checkReceiver(object value, class *interp.Class) {
	if !c.getClass(object).IsSubtypeOf(class) {
		c.throwNew(illegalArgumentException, "object is not an instance of declaring class")
	}
}

// UnboxArguments converts the elements of boxedArray, an Object[], to the parameters of m, as reflection does.
func UnboxArguments(t *interp.Thread, m *interp.Method, boxedArray interp.Value) ([]interp.Value, error) {
	c := newNativeCall(t)
	boxed := c.loadElements(boxedArray, interp.Ref)
	if c.err != nil {
		return nil, c.err
	}
	args := c.convertArguments(boxed, m)
	return args, c.err
}

func (c *nativeCall) convertArguments(boxed []value, m *interp.Method) (args []value) {
	for i, param := range m.Type.Params {
		args = append(args, c.convertArgument(boxed[i], c.loadType(param)))
	}
	return args
}

// convertArgument converts object to the type to, by the rules of reflection.
func (c *nativeCall) convertArgument(object value, to *interp.Class) value {
	convert, _ := findConversion(c.loadType(objectType), to) // a conversion from Object always exists
	return c.runStep(func() (value, error) {
		v, err := convert.apply(c.t, object)
		if _, ok := errors.AsType[*interp.JavaException](err); ok {
			err = c.t.Throw(illegalArgumentException, "argument type mismatch")
		}
		return v, err
	})
}

func (c *nativeCall) getElementType(array value) *interp.Class {
	class := c.getClass(array)
	if class.Element == nil {
		c.throwNew(illegalArgumentException, "Argument is not an array")
		return class
	}
	return class.Element
}

func (c *nativeCall) newReflectiveArray(lengths ...value) value {
	element := c.getMirroredClass(c.args[0])
	if element.Kind == interp.Void || len(lengths) == 0 || cf.CountDimensions(element.Name)+len(lengths) > cf.MaxDimensions {
		return c.throwNew(illegalArgumentException, "")
	}
	return c.newArray(element, lengths...)
}

func (c *nativeCall) requireInstantiable(class *interp.Class) *interp.Class {
	if class.Flags.Has(cf.AccAbstract) || class.Name == classClass {
		c.throwNew("java/lang/InstantiationException", "%s", class)
	}
	return class
}

// loadMemberSlot returns the declaring class of member (a Field, Method or Constructor) and
// the member's index in that class file. memberClass is the class of the member object.
func (c *nativeCall) loadMemberSlot(member value, memberClass *interp.Class) (holder *interp.Class, slot int) {
	holder = c.getMirroredClass(c.loadPlain(c.locateNamedField(member, memberClass, "clazz")))
	return holder, c.concretizeInt(c.loadPlain(c.locateNamedField(member, memberClass, "slot")))
}

// getReflectedMethod returns the method that executable, a Method or Constructor,
// represents. It returns nil on failure.
func (c *nativeCall) getReflectedMethod(executable value) *interp.Method {
	holder, slot := c.loadMemberSlot(executable, c.getClass(executable))
	if c.err != nil {
		return nil
	}
	m := holder.File.Methods[slot]
	return holder.FindDeclaredMethod(m.Name, m.Descriptor)
}

func invokeReflectively(c *nativeCall) value {
	m, receiver := c.getReflectedMethod(c.args[0]), c.args[1]
	var boxedArgs []value
	if c.t.Branch(c.args[2]) != 0 {
		boxedArgs = c.loadElements(c.args[2], interp.Ref)
	}
	if c.err != nil {
		return value{}
	}
	if len(boxedArgs) != len(m.Type.Params) {
		return c.throwNew(illegalArgumentException, "wrong number of arguments: %d expected: %d", len(boxedArgs), len(m.Type.Params))
	}
	invoke, args := c.t.Call, []value{receiver}
	switch {
	case m.IsStatic():
		c.initializeClass(m.Class)
		args = nil
	case m.Name == cf.ConstructorName:
		args[0] = c.allocateObject(c.requireInstantiable(m.Class))
	default:
		c.checkReceiver(receiver, m.Class)
		invoke = c.t.CallVirtual
	}
	if args = append(args, c.convertArguments(boxedArgs, m)...); c.err != nil {
		return value{}
	}
	result, err := invoke(m, args...)
	if err != nil {
		return c.setError(wrapTargetException(c.t, err))
	}
	if m.Name == cf.ConstructorName {
		return args[0]
	}
	return c.boxValue(result, m.Result)
}

// wrapTargetException returns err, with an InvocationTargetException in place of a Java exception.
func wrapTargetException(t *interp.Thread, err error) error {
	thrown, isException := errors.AsType[*interp.JavaException](err)
	if !isException {
		return err
	}
	c := newNativeCall(t)
	c.throwObject(c.constructObject("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", thrown.Object))
	return c.err
}

func defineProxyClass(c *nativeCall) value {
	var interfaces []string
	for _, mirror := range c.loadElements(c.args[1], interp.Ref) {
		interfaces = append(interfaces, c.getMirroredClass(mirror).Name)
	}
	var methods []*cf.Method
	for _, method := range c.loadElements(c.args[2], interp.Ref) {
		if m := c.getReflectedMethod(method); m != nil {
			methods = append(methods, m.Method)
		}
	}
	// The class would belong to set-up, but its Method objects belong to a single execution.
	if c.t.IsInstrumented() {
		c.setError(newUnsupportedError("creating a proxy class outside set-up"))
	}
	class := c.runClassStep(func() (*interp.Class, error) {
		file, err := classgen.GenerateProxy("jdk/proxy1/$Proxy"+strconv.Itoa(c.concretizeInt(c.args[0])), interfaces, methods)
		if err != nil {
			return nil, err
		}
		return c.vm.DefineClass(file, true)
	})
	c.storePlain(c.locateNamedField(value{}, class, classgen.ProxyMethodsField), c.args[2])
	return c.getMirror(class)
}
