//go:build !linux

package output

import (
	"errors"
	"os"
)

func createUnnamedFile(string) (*os.File, error) { return nil, errors.ErrUnsupported }
func linkUnnamedFile(*os.File, string) error     { return errors.ErrUnsupported }
