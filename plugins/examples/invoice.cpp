// An output with its own id and partition: a queue stores each invoice once, however often it is ordered.
#include <ackbridge/ackbridge.hpp>

struct Sale {
  std::string orderId;
  std::string customer;
  double total;
};

struct Invoice {
  std::string invoiceId;
  std::string orderId;
  double amount;
};

using Invoices = ab::Slot<"invoices", Invoice>;

ab::Outcome invoice(const Sale& sale, ab::Out<Invoices> invoices) {
  const Invoice bill{"INV-" + sale.orderId, sale.orderId, sale.total};
  invoices.publish(bill, {.id = bill.invoiceId, .partition = sale.customer});
  return ab::ack();
}
AB_HANDLER(invoice);
