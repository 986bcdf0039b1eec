package natives

import (
	"jmmcheck/interp"
	cf "jmmcheck/interp/classfile"
)

// defineClass implements ClassLoader.defineClass. All loaders share one namespace, so a name can be defined once.
func defineClass(c *nativeCall) value {
	if c.t.IsInstrumented() {
		return c.setError(newUnsupportedError("defining a class outside set-up"))
	}
	var data []byte
	for _, element := range c.loadElements(c.args[0], interp.Byte) {
		data = append(data, byte(c.t.Branch(element)))
	}
	file, err := cf.Parse(data)
	if err != nil {
		return c.throwNew("java/lang/ClassFormatError", "%v", err)
	}
	if _, err := c.vm.LoadClass(file.Name); err == nil {
		return c.setError(newUnsupportedError("a class loader that defines a second class named %s", cf.ToBinaryName(file.Name)))
	}
	c.t.RecordInitialStateChange()
	return c.getMirror(c.runClassStep(func() (*interp.Class, error) { return c.vm.DefineClass(file, false) }))
}
