/* Stands for a server that embeds PHP, and declares Io\Poll\Handle for a handle class of its own. */

#include <php.h>

static PHP_MINIT_FUNCTION(host)
{
	zend_class_entry interface, class;

	INIT_CLASS_ENTRY(interface, "Io\\Poll\\Handle", NULL);
	INIT_CLASS_ENTRY(class, "HostHandle", NULL);
	zend_class_implements(zend_register_internal_class(&class), 1, zend_register_internal_interface(&interface));
	return SUCCESS;
}

zend_module_entry host_module_entry = {
	STANDARD_MODULE_HEADER, "host", NULL, PHP_MINIT(host), NULL, NULL, NULL, NULL, "1", STANDARD_MODULE_PROPERTIES,
};

ZEND_GET_MODULE(host)
