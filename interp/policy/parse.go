package policy

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// document is the parsed content of one policy file. It is built from the TOML
// syntax tree because decoded values have no line numbers.
type document struct {
	extends     string
	extendsLine int      // 0 if there is no extends key
	modelNames  []string // nil if there is no models key
	assumptions []string // nil if there is no assumptions key
	settings    []Setting
	// monitorExitLine is the line of the last setting of MonitorExit.
	monitorExitLine int
	// isEmpty is set if the file has no key and no table.
	isEmpty bool
	// emptySiteErr is the error for "site = {}", reported only if the file has a parent:
	// it looks as if it removed the site's barriers, but has no effect.
	emptySiteErr error

	file   string
	root   keyPath
	parser unstable.Parser
}

func parseDocument(file string, text []byte, catalog modelCatalog) (*document, error) {
	if !catalog.isBuiltin {
		if err := checkTOML(file, text); err != nil {
			return nil, err
		}
	}
	d := &document{file: file, isEmpty: true, root: keyPath{modelCatalog: catalog}}
	d.parser.Reset(text)
	table := d.root
	for d.parser.NextExpression() {
		d.isEmpty = false
		var err error
		if node := d.parser.Expression(); node.Kind == unstable.KeyValue {
			err = d.parseKeyValue(table, node)
		} else {
			table, err = d.parseHeader(node)
		}
		if err != nil {
			return nil, err
		}
	}
	if d.extendsLine != 0 && d.emptySiteErr != nil {
		return nil, d.emptySiteErr
	}
	return d, d.parser.Error()
}

// checkTOML detects what the parser of expressions does not, such as a duplicate key.
func checkTOML(file string, text []byte) error {
	err := toml.Unmarshal(text, &struct{}{})
	if err == nil {
		return nil
	}
	line := 1
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decodeErr.Position()
	}
	return &Error{file, line, err}
}

func (d *document) getLine(sourceRange unstable.Range) int {
	return d.parser.Shape(sourceRange).Start.Line
}

func (d *document) newError(sourceRange unstable.Range, err error) error {
	return &Error{d.file, d.getLine(sourceRange), err}
}

func (d *document) newTypeError(p keyPath, actual unstable.Kind, expected string) error {
	return d.newError(p.sourceRange, fmt.Errorf("%s is of type %s; expected %s", d.parser.Raw(p.sourceRange), actual, expected))
}

func (d *document) parseHeader(node *unstable.Node) (keyPath, error) {
	p, err := d.resolveKey(d.root, node)
	if err == nil && (node.Kind != unstable.Table || p.isComplete()) {
		err = d.newTypeError(p, node.Kind, p.describeExpectedValue())
	}
	return p, err
}

// resolveKey returns p extended with each component of node's dotted key.
func (d *document) resolveKey(p keyPath, node *unstable.Node) (keyPath, error) {
	for components := node.Key(); components.Next(); {
		if p.isComplete() {
			return p, d.newTypeError(p, unstable.Table, p.describeExpectedValue())
		}
		p.sourceRange = components.Node().Raw
		if err := p.appendComponent(string(components.Node().Data)); err != nil {
			return p, d.newError(p.sourceRange, err)
		}
	}
	return p, nil
}

func (d *document) parseKeyValue(table keyPath, node *unstable.Node) error {
	p, err := d.resolveKey(table, node)
	if err != nil {
		return err
	}
	switch value := node.Value(); {
	case p.fileKey == extendsKey && value.Kind == unstable.String:
		d.extends, d.extendsLine = string(value.Data), d.getLine(p.sourceRange)
		return nil
	case p.fileKey == assumptionsKey && value.Kind == unstable.Array:
		d.assumptions = []string{}
		return d.visitStrings(p, value, func(text string) error {
			d.assumptions = append(d.assumptions, text)
			return nil
		})
	case p.fileKey == modelsKey && value.Kind == unstable.Array:
		return d.parseModelList(p, value)
	case p.hasKey && !p.Key.IsSide() && value.Kind == unstable.String:
		return d.parseForm(p, string(value.Data))
	case p.hasKey && p.Key.IsSide() && value.Kind == unstable.Array:
		return d.parseSide(p, value)
	case !p.isComplete() && value.Kind == unstable.InlineTable:
		return d.parseInlineTable(p, value)
	default:
		return d.newTypeError(p, value.Kind, p.describeExpectedValue())
	}
}

func (d *document) parseInlineTable(p keyPath, table *unstable.Node) error {
	if p.Site != NoSite && table.Child() == nil {
		d.emptySiteErr = d.newError(p.sourceRange, fmt.Errorf("%s = {} would keep the parent's barriers; "+
			"to remove them, write %[1]s = { before = [], after = [] }", p.Site))
	}
	for entries := table.Children(); entries.Next(); {
		if err := d.parseKeyValue(p, entries.Node()); err != nil {
			return err
		}
	}
	return nil
}
