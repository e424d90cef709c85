"""Plain records of why a tree is as it is. They hold numbers; `treeviz.phrase` puts them into words."""
