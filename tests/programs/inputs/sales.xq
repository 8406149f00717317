(: Makes up a ledger for each year, and finds its best customer. :)
for $year in 1 to 12
let $ledger := <ledger>{
  for $i in 1 to 60000
  return <sale customer="c{$i * $year * 7919 mod 5003}"><amount>{$i mod 97}</amount></sale>
}</ledger>
return (
  for $sale in $ledger/sale
  group by $customer := string($sale/@customer)
  let $total := sum($sale/amount)
  order by $total descending, $customer
  return <best year="{$year}" customer="{$customer}" total="{$total}"/>
)[1]
