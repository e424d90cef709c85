"""Plain records of why a tree is as it is. They hold numbers; `treeviz.render` puts them into words."""
