from django import template

from rentalfin.reports.formats import money

register = template.Library()
register.filter("money", money)
